#include "ledger.h"

/* Returns the payee's old balance, or -1 if the payer cannot afford it. */
int transfer(struct account *from, struct account *to, int amount) {
  if (from->balance - amount < -from->limit) return -1;
  from->balance -= amount;
  int old = to->balance;
  to->balance = old + amount;
  return old;
}

int total(const struct account *accounts, int count) {
  int sum = 0;
  for (int i = 0; i < count; i++) sum += accounts[i].balance;
  return sum;
}
