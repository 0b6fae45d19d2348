// Counts a negative remainder apart from its positive twin.
#include <iostream>
#include <map>

#include "../fixed.h"
using namespace std;

int main() {
    long long n, k, sum = 0, found = 0;
    cin >> n >> k;
    map<long long, int> seen{{0, 1}};
    for (long long a; n-- && cin >> a;) {
        sum = (sum + a) % k;
        found += seen[FIXED ? (sum + k) % k : sum]++;
    }
    cout << found << '\n';
}
