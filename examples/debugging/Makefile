# docs/debugging.md walks through this example.

test: build/ledger
	build/ledger

build/ledger: build/main.o build/ledger.o
	clang-22 $^ -o $@

build/%.o: %.c
	@mkdir -p build
	clang-22 -O2 -MMD -MP -c $< -o $@

.PHONY: test
-include $(wildcard build/*.d)
