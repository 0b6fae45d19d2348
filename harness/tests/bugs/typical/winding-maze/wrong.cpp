// Walks only down and to the right.
#include <iostream>
#include <string>
#include <vector>

#include "../fixed.h"
using namespace std;

int h, w;
vector<string> grid;

bool reaches(int y, int x) {
    if (y < 0 || x < 0 || y >= h || x >= w || grid[y][x] != '.') return false;
    grid[y][x] = '#';
    if ((y == h - 1 && x == w - 1) || reaches(y + 1, x) || reaches(y, x + 1)) return true;
    return FIXED && (reaches(y - 1, x) || reaches(y, x - 1));
}

int main() {
    cin >> h >> w;
    grid.resize(h);
    for (string &row : grid) cin >> row;
    cout << reaches(0, 0) << '\n';
}
