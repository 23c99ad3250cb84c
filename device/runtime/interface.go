package runtime

func panicWithText(text string) { panic(plainError(text)) }

const failedConversion = "interface conversion: "

// panicOnType is the panic of an assertion to a concrete type. The name of nil's type is "".
func panicOnType(static, have, havePackage, want, wantPackage string) {
	note := ""
	switch {
	case have == "":
		have = "nil"
	case have != want:
	case havePackage == wantPackage:
		note = " (types from different scopes)"
	default:
		note = " (types from different packages)"
	}
	panicWithText(failedConversion + static + " is " + have + ", not " + want + note)
}

// panicOnInterface is the panic of an assertion to an interface type.
func panicOnInterface(have, want, missing string) {
	if have == "" {
		panicWithText(failedConversion + "interface is nil, not " + want)
	}
	panicWithText(failedConversion + have + " is not " + want + ": missing method " + missing)
}
