"""The verifier. A module is well formed if, for its release:

- every block ends in its only terminator, and nothing branches to the entry (`body`, `control`);
- each phi stands first in its block and has one entry for each edge into it (`control`);
- each operand is in the same function or module, and its definition dominates the use (`body`);
- each instruction and constant expression has the operands, result type and flags of its opcode
  (`shapes`, `operations`, `constants`), and its pointers are of the module's kind (`types`);
- memory accesses have sized types, and atomic ones a fitting type and ordering (`memory`);
- a call fits its callee's type, its bundles and its convention (`calls`, `bundles`, `assembly`,
  `conventions`, `tail_calls`, `swifterror`);
- an intrinsic has its signature, and the arguments that it needs (`intrinsics`, `signatures`,
  `numeric_intrinsics`, `runtime_intrinsics`, `tokens`);
- exception pads are reached only by unwinding, nest, and agree on where to unwind (`exceptions`);
- attributes suit their position and type, and each other (`attributes`, `function_attributes`);
- linkage, visibility, comdats, initializers and aliasees suit each global (`globals`, `functions`);
- module flags and the attachments that LLVM reads have their form (`module_flags`, `attachments`,
  `attachment_forms`, `global_attachments`, `tbaa`), and no node holds a local value (`metadata`);
- debug-info nodes refer to the right sorts of node (`debug_fields`, `debug_nodes`,
  `debug_expressions`), and locations and variables lie in their function (`debug_uses`,
  `debug_scopes`).

The module is walked once, with no use lists. `checker` holds what the rules share.
"""

from bcio.analysis.verifier.module import verify
from bcio.analysis.verifier.problems import Problem, VerificationError

__all__ = ["Problem", "VerificationError", "verify"]
