// A stub needs the names of its function's type parameters.
package blanktypes

//gokernel:parallel each types=int:int // refuse: blank type parameter
func Twice[T ~int, _ any](x T) T { return 2 * x }
