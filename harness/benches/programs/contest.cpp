#include <bits/stdc++.h>
using namespace std;

int main() {
    int n;
    cin >> n;
    vector<int> piles(n);
    for (int &pile : piles) cin >> pile;
    cout << (accumulate(piles.begin(), piles.end(), 0, bit_xor<int>()) ? "first" : "second") << '\n';
}
