#include <algorithm>
#include <cstdio>
#include <vector>
using namespace std;

int main() {
    int t, n;
    for (scanf("%d", &t); t-- && scanf("%d", &n);) {
        vector<long long> divisors;
        for (int d = 1; d * d <= n; d++) {
            if (n % d == 0) divisors.push_back(d);
            if (n % d == 0 && d * d < n) divisors.push_back(n / d);
        }
        int pairs = 0;
        for (long long a : divisors)
            for (long long b : divisors) pairs += a % b == 0;
        printf("%d\n", pairs);
    }
}
