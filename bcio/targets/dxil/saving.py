"""The old path of `bcio.shader.saving`."""

from bcio.shader.saving import encode_shader as encode_shader
from bcio.shader.saving import use_container as use_container
