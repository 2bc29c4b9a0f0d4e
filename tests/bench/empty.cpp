// The floor for a hook's cost: a static process that does nothing.
int main() {
  return 0;
}
