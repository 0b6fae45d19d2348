// Always takes the largest coin that fits.
#include <algorithm>
#include <iostream>
#include <vector>

#include "../fixed.h"
using namespace std;

int main() {
    int n, x;
    cin >> n >> x;
    vector<int> coins(n), fewest(x + 1);
    for (int &coin : coins) cin >> coin;
    for (int sum = 1; sum <= x; sum++) {
        fewest[sum] = sum;
        for (int coin : coins)
            if (coin <= sum) fewest[sum] = min(FIXED ? fewest[sum] : sum, fewest[sum - coin] + 1);
    }
    cout << fewest[x] << '\n';
}
