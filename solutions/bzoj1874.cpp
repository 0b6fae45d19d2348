// BZOJ 1874: several piles, and a move takes one of the allowed amounts from one of them.
//
// The position is a sum of subtraction games, so a move wins when it brings the xor of the piles'
// Grundy values to 0. O((largest pile + piles) * amounts).
#include "fastio.h"
#include "grundy.h"

struct Move {
    int pile_number;
    int take;
};

// Finds the winning move with the lowest pile, then the lowest take. False if there is none.
static bool find_winning_move(const std::vector<int>& piles, std::vector<int> takes, Move& move) {
    std::sort(takes.begin(), takes.end());
    const int largest = piles.empty() ? 0 : *std::max_element(piles.begin(), piles.end());
    const std::vector<int> table = subtraction_table(takes, largest);
    const int sum = grundy_sum(table, piles);
    for (std::size_t i = 0; i < piles.size(); ++i) {
        // This may exceed the pile's own value and still be within reach.
        const int wanted = sum ^ table[piles[i]];
        for (std::size_t j = 0; j < takes.size() && takes[j] <= piles[i]; ++j) {
            if (table[piles[i] - takes[j]] == wanted) {
                move.pile_number = static_cast<int>(i) + 1;
                move.take = takes[j];
                return true;
            }
        }
    }
    return false;
}

int main() {
    const std::vector<int> piles = read_ints(read_int());
    const std::vector<int> takes = read_ints(read_int());
    Move move;
    if (find_winning_move(piles, takes, move)) {
        std::printf("YES\n%d %d\n", move.pile_number, move.take);
    } else {
        std::puts("NO");
    }
    return 0;
}
