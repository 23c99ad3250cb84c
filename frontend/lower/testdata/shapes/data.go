package shapes

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
	"unsafe"
)

func Unread(b *bytes.Buffer) error { return b.UnreadByte() }

func Build(x []byte, y float64) string {
	var b strings.Builder
	b.Write(slices.Insert(x, 1, x...))
	b.WriteString(strconv.FormatFloat(y, 'g', -1, 64))
	return strings.Clone(b.String())
}

func Pun(x float32) uint32 { return *(*uint32)(unsafe.Pointer(&x)) }

func Retype(p *struct{ x, y int }) int { return (*struct{ w, h int })(unsafe.Pointer(p)).h }

func Chain(a string, b []byte) bool { return a+"/"+(string(b)+a) == string(b) }
