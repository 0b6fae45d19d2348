// HDU 1846, "Brave Game": one pile, and a move takes 1 to `limit` stones.
//
// The multiples of `limit + 1` lose: every move leaves them, and the reply can return. O(1).
#include "fastio.h"

static int grundy_value(int pile, int limit) {
    return pile % (limit + 1);
}

int main() {
    for (int cases = read_int(); cases > 0; --cases) {
        const int pile = read_int();
        const int limit = read_int();
        std::puts(grundy_value(pile, limit) != 0 ? "first" : "second");
    }
    return 0;
}
