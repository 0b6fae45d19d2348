// Stops the sieve one short of the bound.
#include <iostream>

#include "../fixed.h"
using namespace std;

const int MOST = 2003;
bool composite[MOST + 1];
int primes[MOST + 1];

int main() {
    for (int i = 2; i < MOST + FIXED; i++) {
        primes[i] = primes[i - 1] + !composite[i];
        for (int multiple = 2 * i; multiple <= MOST; multiple += i) composite[multiple] = true;
    }
    int t, n;
    for (cin >> t; t-- && cin >> n;) cout << primes[n] << '\n';
}
