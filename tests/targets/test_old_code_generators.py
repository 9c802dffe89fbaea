"""Debug info that an old release's verifier takes, and its code generator does not."""

import re

from tests.support import llvm, run_bcio

LABELS = """
int probe(int);
int work(int *p, int r) {
  r = probe(r);
  if (probe(1)) { r = 2; goto done; }
  r = probe(r);
  r = probe(r);
  r = probe(r);
clear:
  *p = 0;
done:
  return r;
}
"""


def test_llc_7_compiles_labels_and_says_where_variables_are(tmp_path):
    flags = ("--target=x86_64-linux-gnu", "-O2", "-g", "-c", "-emit-llvm", "-xc")
    new = llvm("clang", 22, *flags, "-", "-o", "-", stdin=LABELS.encode())
    done = run_bcio("opt", "-", "--target", "llvm-7", "-o", "old.bc", stdin=new, cwd=tmp_path)
    assert "where a label is" in done.stderr
    llvm("llc", 7, "-O2", "-filetype=obj", "old.bc", "-o", "old.o", cwd=tmp_path)
    dwarf = llvm("llvm-dwarfdump", 22, "old.o", cwd=tmp_path).decode()
    assert "version = 0x0004" in dwarf
    assert re.search(r'DW_OP_reg4 RSI[^"]*DW_AT_name\s+\("r"\)', dwarf)
