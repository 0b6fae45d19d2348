// Grundy values in C++98: the mex rule, and the table of a subtraction game.
#ifndef GRUNDY_H
#define GRUNDY_H

#include <algorithm>
#include <cstddef>
#include <vector>

// The least non-negative integer missing from `values`. O(their number), which also bounds it.
inline int mex(const std::vector<int>& values) {
    const int count = static_cast<int>(values.size());
    std::vector<int> seen(count + 1);
    for (int i = 0; i < count; ++i) {
        if (values[i] < count) seen[values[i]] = 1;
    }
    return static_cast<int>(std::find(seen.begin(), seen.end(), 0) - seen.begin());
}

// The values of piles 0 to `largest` when a move removes one of `takes`, which are positive and
// may come in any order or repeat. O(largest * takes).
inline std::vector<int> subtraction_table(std::vector<int> takes, int largest) {
    std::sort(takes.begin(), takes.end());
    std::vector<int> table(largest + 1);
    // The last pile from which each value was in reach, so that nothing needs clearing.
    std::vector<int> reached_from(takes.size() + 1, -1);
    for (int pile = 0; pile <= largest; ++pile) {
        for (std::size_t i = 0; i < takes.size() && takes[i] <= pile; ++i) {
            reached_from[table[pile - takes[i]]] = pile;
        }
        int value = 0;
        while (reached_from[value] == pile) ++value;
        table[pile] = value;
    }
    return table;
}

// The value of a sum of games, each given by its index in `table`.
inline int grundy_sum(const std::vector<int>& table, const std::vector<int>& games) {
    int sum = 0;
    for (std::size_t i = 0; i < games.size(); ++i) sum ^= table[games[i]];
    return sum;
}

#endif
