from bcio.releases import Release


def is_known_intrinsic(name: str, release: Release) -> bool:
    return True
