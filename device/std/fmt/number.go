package fmt

import (
	"math"
	"strconv"
)

// Decimal is %d with no flag and no precision.
func Decimal(b []byte, x uint64, signed bool) []byte {
	n := 1
	negative := signed && int64(x) < 0
	if negative {
		x, n = -x, 2
	}
	for rest := x; rest >= 10; rest /= 10 {
		n++
	}
	b = extend(b, n)
	for i := range n {
		b[len(b)-1-i], x = '0'+byte(x%10), x/10
	}
	if negative {
		b[len(b)-n] = '-'
	}
	return b
}

// Integer is %b, %o, %O, %d, %x or %X. It pads only with zeros.
func Integer(b []byte, x uint64, signed bool, verb byte, flags Flags, width, precision int) []byte {
	if x == 0 && precision == 0 {
		return b
	}
	sign := positiveSign(flags)
	if signed && int64(x) < 0 {
		x, sign = -x, "-"
	}
	if precision < 0 && flags&Zero != 0 {
		precision = width - len(sign)
	}
	base, prefix := uint64(10), ""
	switch verb {
	case 'b':
		base, prefix = 2, "0b"
	case 'o', 'O':
		base = 8
	case 'x', 'X':
		base, prefix = 16, hexPrefix(flags)
	}
	b = Text(b, sign)
	if verb == 'O' {
		b = Text(b, "0o")
	}
	if flags&Sharp != 0 {
		b = Text(b, prefix)
		if base == 8 && x != 0 {
			precision = max(precision, countDigits(x, base)+1)
		}
	}
	return digits(b, x, base, precision, flags)
}

// digits appends those of x, after as many zeros as make them at least least.
func digits(b []byte, x, base uint64, least int, flags Flags) []byte {
	alphabet := "0123456789abcdef"
	if flags&Upper != 0 {
		alphabet = "0123456789ABCDEF"
	}
	n := max(least, countDigits(x, base))
	b = extend(b, n)
	for i := range n {
		b[len(b)-1-i], x = alphabet[x%base], x/base
	}
	return b
}

func countDigits(x, base uint64) int {
	n := 1
	for ; x >= base; x /= base {
		n++
	}
	return n
}

func hexPrefix(flags Flags) string {
	if flags&Upper != 0 {
		return "0X"
	}
	return "0x"
}

func positiveSign(flags Flags) string {
	switch {
	case flags&Plus != 0:
		return "+"
	case flags&Space != 0:
		return " "
	}
	return ""
}

// Float appends x, which has this many bits, for one of strconv's verbs.
func Float(b []byte, x float64, bits int, verb byte, flags Flags, precision int) []byte {
	if sign := positiveSign(flags); sign != "" && (!math.Signbit(x) || math.IsNaN(x)) {
		if b = Text(b, sign); math.IsInf(x, 1) {
			return Text(b, "Inf")
		}
	}
	return strconv.AppendFloat(b, x, verb, precision, bits)
}

// KeepPoint applies the flag # to the float that starts at b[start]. It gets
// a point, and for some verbs zeros that make up the significant digits.
func KeepPoint(b []byte, start int, verb byte, precision int) []byte {
	if !isFinite(b) {
		return b
	}
	missing := 0
	if verb == 'g' || verb == 'G' || verb == 'x' {
		if missing = precision; precision < 0 {
			missing = 6
		}
	}
	exponent := byte('e')
	if verb|lowerCase == 'x' {
		exponent = 'p'
	}
	end, point, significant := afterSign(b, start), false, false
	for ; end < len(b) && b[end]|lowerCase != exponent; end++ {
		if b[end] == '.' {
			point = true
		} else if significant = significant || b[end] != '0'; significant {
			missing--
		}
	}
	if point {
		return insert(b, end, missing, '0')
	}
	if !significant {
		missing-- // the lone zero counts
	}
	return insert(insert(b, end, missing, '0'), end, 1, '.')
}

// ZeroFill applies the flag 0 to the float that starts at b[start].
func ZeroFill(b []byte, start, width int) []byte {
	if !isFinite(b) {
		return b
	}
	return insert(b, afterSign(b, start), width-(len(b)-start), '0')
}

const lowerCase = 'a' - 'A'

// isFinite reports whether the float that ends b is neither Inf nor NaN.
func isFinite(b []byte) bool { return b[len(b)-1] <= '9' }

func afterSign(b []byte, start int) int {
	if b[start] < '0' {
		return start + 1
	}
	return start
}
