#include <cstdio>
#include <cstdlib>
#include <vector>
using namespace std;

int main() {
    int n;
    scanf("%d", &n);
    vector<int> a(n);
    for (int& x : a) scanf("%d", &x);
    long long total = 0;
    for (int i = 1; i < n; i++) total += abs(a[i] - a[i - 1]);
    printf("%lld\n", total);
}
