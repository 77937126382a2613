# Builds a C and C++ program through `mirpipe compile`. Run `make && build/words`.

CC = clang-22
CXX = clang++-22
CFLAGS = -O2 -g
# In a project of your own: npx mirpipe
MIRPIPE ?= node ../../dist/cli.js

OBJECTS = build/main.o build/parse.o build/hash.o

build/words: $(OBJECTS)
	$(CXX) $^ -o $@

build/%.ll: %.c | build
	$(CC) $(CFLAGS) -S -emit-llvm -MMD -MF $@.d $< -o $@

build/%.ll: %.cpp | build
	$(CXX) $(CFLAGS) -S -emit-llvm -MMD -MF $@.d $< -o $@

# The depfile names the configuration and the plugin, so editing either rebuilds the objects.
build/%.o: build/%.ll
	$(MIRPIPE) compile $< -o $@ --depfile $@.d

build:
	mkdir -p $@

clean:
	rm -rf build

.PHONY: clean
.SECONDARY:
-include $(wildcard build/*.d)
