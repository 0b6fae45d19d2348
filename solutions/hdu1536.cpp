// HDU 1536, "S-Nim": Nim in which a move takes a number from the set S.
//
// A sum of subtraction games, with one table of Grundy values for each S.
// O(largest heap * |S| + heaps) a case.
#include <string>

#include "fastio.h"
#include "grundy.h"

typedef std::vector<int> Heaps;

// A letter for each position: W if the player to move wins, else L.
static std::string outcomes(const std::vector<int>& takes, const std::vector<Heaps>& positions) {
    int largest = 0;
    for (std::size_t i = 0; i < positions.size(); ++i) {
        for (std::size_t j = 0; j < positions[i].size(); ++j) largest = std::max(largest, positions[i][j]);
    }
    const std::vector<int> table = subtraction_table(takes, largest);
    std::string letters;
    for (std::size_t i = 0; i < positions.size(); ++i) {
        letters += grundy_sum(table, positions[i]) != 0 ? 'W' : 'L';
    }
    return letters;
}

int main() {
    while (const int count = read_int()) {
        const std::vector<int> takes = read_ints(count);
        std::vector<Heaps> positions(read_int());
        for (std::size_t i = 0; i < positions.size(); ++i) positions[i] = read_ints(read_int());
        std::puts(outcomes(takes, positions).c_str());
    }
    return 0;
}
