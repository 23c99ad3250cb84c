package runtime

import "fmt"

// A message is the twin of a call of package fmt that a kernel has left to the host, as the value of its panic.
type message struct {
	function string
	format   string
	operands []any
}

func (m message) value() any {
	switch m.function {
	case "Sprint":
		return fmt.Sprint(m.operands...)
	case "Sprintln":
		return fmt.Sprintln(m.operands...)
	case "Errorf":
		return fmt.Errorf(m.format, m.operands...)
	}
	return fmt.Sprintf(m.format, m.operands...)
}
