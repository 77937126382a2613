# Bare-metal firmware for a Cortex-M3 board that qemu has. Nothing here knows of mirpipe:
#
#     make clean run                                  # stock clang
#     make clean && npx mirpipe exec -- make run      # the same, with less code

CC = clang-22
TARGET = --target=arm-none-eabi -mcpu=cortex-m3
CFLAGS = $(TARGET) -Oz -g -Wall -ffreestanding -ffunction-sections -fdata-sections

build/firmware.elf: build/startup.o build/main.o board.ld
	$(CC) $(TARGET) -nostdlib -fuse-ld=lld -Wl,--gc-sections -T board.ld $(filter %.o,$^) -o $@
	llvm-size-22 $@

build/%.o: %.c board.h
	@mkdir -p build
	$(CC) $(CFLAGS) -c $< -o $@

run: build/firmware.elf
	qemu-system-arm -M mps2-an385 -display none -serial stdio -semihosting -kernel $< </dev/null

clean:
	rm -rf build

.PHONY: run clean
