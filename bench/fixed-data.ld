/* The C library's string functions take other paths at other alignments, so literals start on a page. */
SECTIONS { .literals : ALIGN(4096) { *(.rodata.str*) } } INSERT BEFORE .rodata;
