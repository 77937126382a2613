/* A bootloader's firmware on simulated flash: a framed link, a key-value log, decompression, SHA-256 and two image slots. */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { PAGE = 256, SLOT = 8 * PAGE, LOG = 2 * SLOT, FLASH_SIZE = LOG + 2 * PAGE };
typedef enum { DONE, LOCKED, RANGE, WORN, MISSING, CORRUPT, SEQUENCE, UNKNOWN } Result;
struct { volatile uint32_t key, control, status, address; } controller = {0, 0x80};
uint8_t flash[FLASH_SIZE];
uint16_t wear[FLASH_SIZE / PAGE];

Result flash_begin(uint32_t address, uint32_t size, uint32_t command) {
  if (address >= FLASH_SIZE || size > FLASH_SIZE - address) return RANGE;
  if (controller.control & 0x80) controller.key = 0x45670123, controller.key = 0xcdef89ab, controller.control &= ~0x80;
  for (int tries = 1000; controller.status & 1;)
    if (--tries == 0) return LOCKED;
  controller.status = 0x34, controller.address = address, controller.control |= command;
  return DONE;
}
Result flash_erase(uint32_t address, unsigned pages) {
  for (; pages--; address += PAGE) {
    Result result = flash_begin(address, PAGE, 0x42);
    if (result) return result;
    if (++wear[address / PAGE] > 10000) return controller.control = 0x80, WORN;
    memset(flash + address, 0xff, PAGE), controller.control = 0x80;
  }
  return DONE;
}
Result flash_write(uint32_t address, const void *data, uint32_t size) {
  Result result = flash_begin(address, size, 1);
  for (uint32_t i = 0; !result && i < size; i++)
    if ((flash[address + i] &= ((const uint8_t *)data)[i]) != ((const uint8_t *)data)[i]) result = CORRUPT;
  controller.control = 0x80;
  return result;
}

uint8_t crc8(const uint8_t *data, unsigned size) {
  uint8_t crc = 0;
  for (unsigned bit = 0; bit < 8 * size; bit++) crc = crc << 1 ^ ((crc ^ data[bit / 8] << bit % 8) & 0x80 ? 7 : 0);
  return crc;
}

/* A record is a key, a size, the value and a checksum. The newest one for a key holds. */
struct { uint32_t page, end; } journal = {LOG, LOG};
const uint8_t *journal_find(uint8_t key) {
  const uint8_t *found = 0;
  for (const uint8_t *record = flash + journal.page; record < flash + journal.end; record += record[1] + 3)
    if (record[0] == key && crc8(record, record[1] + 3) == 0) found = record;
  return found && found[1] ? found : 0;
}
Result journal_read(uint8_t key, void *value, uint8_t size) {
  const uint8_t *record = journal_find(key);
  if (!record) return MISSING;
  if (record[1] != size) return RANGE;
  return memcpy(value, record + 2, size), DONE;
}
Result journal_compact(void) {
  uint32_t page = journal.page == LOG ? LOG + PAGE : LOG, end = page;
  Result result = flash_erase(page, 1);
  for (uint8_t key = 0; key < 16 && !result; key++) {
    const uint8_t *record = journal_find(key);
    if (record) result = flash_write(end, record, record[1] + 3), end += record[1] + 3;
  }
  if (!result) journal.page = page, journal.end = end;
  return result;
}
Result journal_write(uint8_t key, const void *value, uint8_t size) {
  uint8_t record[16] = {key, size};
  Result result;
  if (key >= 16 || size > 12) return RANGE;
  memcpy(record + 2, value, size), record[size + 2] = crc8(record, size + 2);
  if (journal.end + size + 3 > journal.page + PAGE && (result = journal_compact())) return result;
  if (!(result = flash_write(journal.end, record, size + 3))) journal.end += size + 3;
  return result;
}

typedef struct { uint32_t state[8], size; uint8_t block[64]; } Sha;
uint32_t rounds[64];
static uint32_t rotate(uint32_t word, int by) { return word >> by | word << (32 - by); }
void sha_block(Sha *sha) {
  uint32_t w[64], v[8];
  memcpy(v, sha->state, sizeof v);
  for (int i = 0; i < 64; i++) {
    const uint8_t *bytes = sha->block + 4 * (i & 15);
    if (i < 16) w[i] = (uint32_t)bytes[0] << 24 | bytes[1] << 16 | bytes[2] << 8 | bytes[3];
    else w[i] = w[i - 16] + (rotate(w[i - 15], 7) ^ rotate(w[i - 15], 18) ^ w[i - 15] >> 3) + w[i - 7] +
                (rotate(w[i - 2], 17) ^ rotate(w[i - 2], 19) ^ w[i - 2] >> 10);
    uint32_t first = v[7] + (rotate(v[4], 6) ^ rotate(v[4], 11) ^ rotate(v[4], 25)) + (v[4] & v[5] ^ ~v[4] & v[6]) + rounds[i] + w[i];
    uint32_t second = (rotate(v[0], 2) ^ rotate(v[0], 13) ^ rotate(v[0], 22)) + (v[0] & v[1] ^ v[0] & v[2] ^ v[1] & v[2]);
    for (int at = 7; at > 0; at--) v[at] = v[at - 1];
    v[4] += first, v[0] = first + second;
  }
  for (int i = 0; i < 8; i++) sha->state[i] += v[i];
}
void sha_add(Sha *sha, uint8_t byte) {
  sha->block[sha->size++ % 64] = byte;
  if (sha->size % 64 == 0) sha_block(sha);
}
/* The constants are not the standard's, which would only add a table. */
uint32_t fingerprint(const uint8_t *data, uint32_t size) {
  Sha sha = {{1, 2, 3, 4, 5, 6, 7, 8}};
  for (uint32_t i = 0; i < size; i++) sha_add(&sha, data[i]);
  for (sha_add(&sha, 0x80); sha.size % 64 != 56;) sha_add(&sha, 0);
  for (int shift = 56; shift >= 0; shift -= 8) sha_add(&sha, (uint64_t)size * 8 >> shift);
  return sha.state[0];
}

typedef struct { uint32_t fingerprint; uint16_t size; uint8_t version, attempts : 3, is_confirmed : 1; } Image;
struct { bool is_open; uint8_t slot, sequence; uint16_t written; Image image; } update;
Result unpack(const uint8_t *data, unsigned size) {
  uint32_t base = update.slot * SLOT;
  Result result = DONE;
  for (const uint8_t *end = data + size; data < end && !result;) {
    unsigned token = *data++, count = (token & 15) + 1;
    if (update.written + count > update.image.size) return RANGE;
    if (token & 0x80) {
      if (data == end || !*data || *data > update.written) return CORRUPT;
      for (unsigned back = *data++; count-- && !result; update.written++)
        result = flash_write(base + update.written, flash + base + update.written - back, 1);
    } else {
      if (count > (unsigned)(end - data)) return CORRUPT;
      result = flash_write(base + update.written, data, count), data += count, update.written += count;
    }
  }
  return result;
}
int choose_slot(void) {
  Image images[2];
  int best = -1;
  for (int slot = 0; slot < 2; slot++) {
    Image *image = &images[slot];
    if (journal_read(slot, image, sizeof *image) || (!image->is_confirmed && image->attempts >= 3)) continue;
    if (fingerprint(flash + slot * SLOT, image->size) != image->fingerprint) journal_write(slot, "", 0);
    else if (best < 0 || (int8_t)(image->version - images[best].version) > 0) best = slot;
  }
  if (best >= 0 && !images[best].is_confirmed) images[best].attempts++, journal_write(best, &images[best], sizeof(Image));
  return best;
}
Result handle(const uint8_t *packet, unsigned size) {
  Image image;
  Result result;
  switch (packet[0]) {
  case 'B':
    if (size != 4) return RANGE;
    update.slot = choose_slot() == 0, update.written = update.sequence = 0;
    update.image = (Image){0, packet[1] | packet[2] << 8, packet[3]};
    if (update.image.size > SLOT) return RANGE;
    result = flash_erase(update.slot * SLOT, (update.image.size + PAGE - 1) / PAGE);
    return update.is_open = !result, result;
  case 'D':
    if (!update.is_open || size < 2 || packet[1] != update.sequence++) return update.is_open = false, SEQUENCE;
    return unpack(packet + 2, size - 2);
  case 'E':
    if (!update.is_open) return SEQUENCE;
    update.is_open = false, update.image.size = update.written;
    update.image.fingerprint = fingerprint(flash + update.slot * SLOT, update.written);
    return journal_write(update.slot, &update.image, sizeof update.image);
  case 'C':
    if ((result = journal_read(packet[1] & 1, &image, sizeof image))) return result;
    return image.is_confirmed = true, journal_write(packet[1] & 1, &image, sizeof image);
  case 'S': return size < 2 || packet[1] < 2 ? RANGE : journal_write(packet[1], packet + 2, size - 2);
  default: return UNKNOWN;
  }
}

struct { uint8_t bytes[64], size; bool is_escaped, is_lost; uint16_t results[8]; } line;
void receive(uint8_t byte) {
  if (byte == 0xc0) {
    if (line.is_lost || line.size < 2 || crc8(line.bytes, line.size)) line.results[CORRUPT]++;
    else line.results[handle(line.bytes, line.size - 1)]++;
    line.size = line.is_lost = line.is_escaped = 0;
  } else if (byte == 0xdb) line.is_escaped = true;
  else if (line.size == sizeof line.bytes) line.is_lost = true;
  else line.bytes[line.size++] = !line.is_escaped ? byte : byte == 0xdc ? 0xc0 : 0xdb, line.is_escaped = false;
}
void transmit(uint8_t *packet, unsigned size) {
  packet[size] = crc8(packet, size);
  for (unsigned i = 0; i <= size; i++)
    if (packet[i] == 0xc0 || packet[i] == 0xdb) receive(0xdb), receive(packet[i] == 0xc0 ? 0xdc : 0xdd);
    else receive(packet[i]);
  receive(0xc0);
}

int main(void) {
  uint32_t noise = 7;
  for (int i = 0; i < 64; i++) rounds[i] = noise = noise * 69069 + 1;
  flash_erase(0, FLASH_SIZE / PAGE);
  for (int version = 1; version <= 24; version++) {
    transmit((uint8_t[5]){'B', 0, 5 + version % 5, version}, 4);
    for (int chunk = 0; chunk < 60; chunk++) {
      uint8_t packet[16] = {'D', chunk + (noise % 211 == 0), 7};
      for (int i = 3; i < 11; i++) packet[i] = (noise = noise * 69069 + 1) >> 24;
      packet[11] = 0x80 | (noise >> 12 & 15), packet[12] = noise >> 16 & 15;
      transmit(packet, 13);
    }
    transmit((uint8_t[2]){'E'}, 1), transmit((uint8_t[6]){"CSX"[version % 3], version % 17, 1, 2, 3}, 5);
    printf("%d %08x\n", choose_slot(), (unsigned)fingerprint(flash, FLASH_SIZE));
  }
  for (int result = DONE; result <= UNKNOWN; result++) printf("%d\n", line.results[result]);
}
