// HDU 1848, "Fibonacci again and again": three piles, and a move takes a Fibonacci number.
//
// A sum of three subtraction games. All cases share one table of Grundy values, built in
// O(largest pile * log(largest pile)); a case is then O(1).
#include "fastio.h"
#include "grundy.h"

static const int LARGEST_PILE = 1000;
static const int FIBONACCI[15] = {1, 2, 3, 5, 8, 13, 21, 34, 55, 89, 144, 233, 377, 610, 987};

int main() {
    const std::vector<int> takes(FIBONACCI, FIBONACCI + 15);
    const std::vector<int> table = subtraction_table(takes, LARGEST_PILE);
    const std::vector<int> sentinel(3, 0);
    for (std::vector<int> piles = read_ints(3); piles != sentinel; piles = read_ints(3)) {
        std::puts(grundy_sum(table, piles) != 0 ? "Fibo" : "Nacci");
    }
    return 0;
}
