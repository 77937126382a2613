struct account { int balance, limit; };

int transfer(struct account *from, struct account *to, int amount);
int total(const struct account *accounts, int count);
