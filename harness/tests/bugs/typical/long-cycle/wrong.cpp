// Assumes that each swap can settle two elements.
#include <iostream>
#include <utility>
#include <vector>

#include "../fixed.h"
using namespace std;

int main() {
    int n, misplaced = 0, swaps = 0;
    cin >> n;
    vector<int> p(n + 1);
    for (int i = 1; i <= n; i++) cin >> p[i], misplaced += p[i] != i;
    for (int i = 1; i <= n; i++)
        for (; p[i] != i; swaps++) swap(p[i], p[p[i]]);
    cout << (FIXED ? swaps : (misplaced + 1) / 2) << '\n';
}
