// Trusts a double with 18 digits.
#include <cmath>
#include <iostream>

#include "../fixed.h"
using namespace std;

int main() {
    long long n;
    cin >> n;
    long long root = sqrt((double)n);
    cout << root - (FIXED && root * root > n) << '\n';
}
