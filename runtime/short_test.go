package runtime

// The tests' loops are short, and are there to try the whole CPU path. Package tests tries the short one.
func init() { maxShort = 0 }
