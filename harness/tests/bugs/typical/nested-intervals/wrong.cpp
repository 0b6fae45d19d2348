// Lets an interval inside another pull the covered end back.
#include <algorithm>
#include <iostream>
#include <vector>

#include "../fixed.h"
using namespace std;

int main() {
    int n, end = 0, covered = 0;
    cin >> n;
    vector<pair<int, int>> intervals(n);
    for (auto &[l, r] : intervals) cin >> l >> r;
    sort(intervals.begin(), intervals.end());
    for (auto [l, r] : intervals) {
        covered += max(0, r - max(l, end));
        end = FIXED ? max(end, r) : r;
    }
    cout << covered << '\n';
}
