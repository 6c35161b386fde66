// What bare Node runs.
