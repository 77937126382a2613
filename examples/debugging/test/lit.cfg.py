# Run `npx lit-22 test`, so that mirpipe is on the PATH.
import os

import lit.formats

config.name = "early-loads"
config.suffixes = [".mir"]
config.test_format = lit.formats.ShTest()
config.test_source_root = os.path.dirname(__file__)
config.test_exec_root = os.path.join(config.test_source_root, "..", "build")
config.environment["PATH"] += os.pathsep + "/usr/lib/llvm-22/bin"
