# Writes the lines between "; from here" and "; repeat" `times` times, with the count for each NTH.
/^ *; from here$/ { inside = 1; next }
/^ *; repeat$/ {
  for (n = 1; n <= times; ++n) {
    copy = lines
    gsub(/NTH/, n, copy)
    printf "%s", copy
  }
  inside = 0
  next
}
inside { lines = lines $0 "\n"; next }
{ print }
