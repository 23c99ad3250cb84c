package runtime

type deferState struct{}
