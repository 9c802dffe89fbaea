"""What a conversion must know of each machine: its intrinsics, processors and data layouts."""
