// A usual contest template: pragmas first, then the whole library and its policy-based trees.
#pragma GCC optimize("O3,unroll-loops")
#ifdef __x86_64__
#pragma GCC target("popcnt")
#endif
#include <bits/stdc++.h>
using namespace std;
#include <ext/pb_ds/assoc_container.hpp>
#include <ext/pb_ds/tree_policy.hpp>
using namespace __gnu_pbds;

template <class T> using OrderedSet = tree<T, null_type, less<T>, rb_tree_tag, tree_order_statistics_node_update>;

int main() {
    int n;
    cin >> n;
    OrderedSet<pair<int, int>> piles;
    for (int index = 0; index < n; index++) {
        int pile;
        cin >> pile;
        piles.insert({pile, index});
    }
    int sum = 0;
    for (int rank = 0; rank < n; rank++) sum ^= piles.find_by_order(rank)->first;
    cout << (sum ? "first" : "second") << '\n';
}
