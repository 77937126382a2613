# An ordinary Makefile, which knows nothing of mirpipe. Run `npx mirpipe exec -- make && build/words`.

CC = clang-22
CXX = clang++-22
CFLAGS = -O2 -g -Wall -Werror

build/words: build/main.o build/parse.o build/hash.o
	$(CXX) $(CFLAGS) $(LDFLAGS) $^ -o $@

# mirpipe adds the configuration and the plugin to each depfile, so editing either rebuilds the objects.
build/%.o: %.c | build
	$(CC) $(CFLAGS) -MMD -MP -c $< -o $@

build/%.o: %.cpp | build
	$(CXX) $(CFLAGS) -MMD -MP -c $< -o $@

build:
	mkdir -p $@

clean:
	rm -rf build

.PHONY: clean
-include $(wildcard build/*.d)
