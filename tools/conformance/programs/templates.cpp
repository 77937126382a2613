// Many small instantiations of the standard containers and algorithms, as in most C++ code.
// FLAGS: -fno-exceptions
#include <algorithm>
#include <cstdio>
#include <deque>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <numeric>
#include <queue>
#include <regex>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

static unsigned state = 1;
static unsigned draw() { return (state = state * 1103515245 + 12345) >> 16; }

template <typename Key> Key make(unsigned n) { return Key(n % 97); }
template <> std::string make(unsigned n) { return "key" + std::to_string(n % 97); }
template <> std::pair<int, double> make(unsigned n) { return {n % 7, n % 13 / 2.0}; }
template <> std::vector<short> make(unsigned n) { return std::vector<short>(n % 5, n % 3); }

template <typename Key> unsigned exercise() {
  std::vector<Key> keys;
  for (int i = 0; i < 300; i++) keys.insert(keys.begin() + draw() % (keys.size() + 1), make<Key>(draw()));
  std::map<Key, int> counts;
  for (auto &key : keys) counts[key]++;
  std::multiset<Key> bag(keys.begin(), keys.end());
  bag.erase(keys[7]);
  std::deque<Key> queue(keys.begin(), keys.begin() + 100);
  std::stable_sort(queue.begin(), queue.end(), std::greater<>());
  queue.erase(std::unique(queue.begin(), queue.end()), queue.end());
  std::list<Key> list(keys.begin(), keys.end());
  list.sort();
  list.unique();
  std::priority_queue<Key> heap(keys.begin(), keys.end());
  for (int i = 0; i < 40; i++) heap.pop();
  std::nth_element(keys.begin(), keys.begin() + 150, keys.end());
  auto median = std::make_shared<Key>(keys[150]);
  std::sort(keys.begin(), keys.end());
  auto rank = std::lower_bound(keys.begin(), keys.end(), *median) - keys.begin();
  return counts[heap.top()] + 3 * bag.size() + 5 * queue.size() + 7 * list.size() + 11 * rank;
}

int main() {
  std::vector<std::function<unsigned()>> exercises{exercise<int>, exercise<double>, exercise<std::string>,
                                                   exercise<std::pair<int, double>>, exercise<std::vector<short>>};
  for (auto &run : exercises) std::printf("%u\n", run());

  std::string text = "one 1, two 22, three 333, two 4444";
  std::regex entry("([a-z]+) (\\d+)");
  std::unordered_map<std::string, int> totals;
  for (std::sregex_iterator match(text.begin(), text.end(), entry), end; match != end; ++match)
    totals[(*match)[1]] += std::stoi((*match)[2]);
  std::printf("%d %s\n", totals["two"], std::regex_replace(text, entry, "$2=$1").c_str());
}
