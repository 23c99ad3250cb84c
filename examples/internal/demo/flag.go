package demo

import (
	"errors"
	"flag"
	"fmt"
	"strconv"
)

// Count defines a flag whose value is positive and fits in an int32.
func Count(name string, value int, usage string) *int {
	flag.Func(name, fmt.Sprintf("the `number` of %s (default %d)", usage, value), func(text string) error {
		n, err := strconv.ParseUint(text, 0, 31)
		if err != nil || n == 0 {
			return errors.New("want a positive number below 2^31")
		}
		value = int(n)
		return nil
	})
	return &value
}
