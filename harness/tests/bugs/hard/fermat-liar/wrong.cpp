#include <cstdio>
#include <initializer_list>
using namespace std;

long long power(long long x, long long e, long long m) { return e ? power(x * x % m, e / 2, m) * (e & 1 ? x : 1) % m : 1; }

int main() {
    long long n;
    scanf("%lld", &n);
    bool prime = true;
    for (int base : {2, 3, 5}) prime &= n == base || power(base, n - 1, n) == 1 || base % n == 0;
    puts(prime ? "Yes" : "No");
}
