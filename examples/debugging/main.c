#include "ledger.h"

/* However money moves, none is made or lost. */
int main(void) {
  struct account accounts[3] = {{100, 0}, {50, 20}, {0, 0}};
  for (int i = 0; i < 9; i++) transfer(&accounts[i / 3], &accounts[i % 3], 10);
  return total(accounts, 3) != 150;
}
