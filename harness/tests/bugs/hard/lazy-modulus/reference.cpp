#include <algorithm>
#include <cstdio>
#include <vector>
using namespace std;

int main() {
    int n;
    scanf("%d", &n);
    vector<int> a(n);
    for (int& x : a) scanf("%d", &x);
    long long sum = 0;
    for (int x : a) sum += x;
    printf("%lld\n", sum % 998244353);
}
