package launch

// failed reports o to the host, in the form that plan.StatusWords describes, if it is a failure.
func (o outcome) failed() bool {
	if o.status == 0 {
		return false
	}
	rank := uint64(o.iteration) << 16
	offerStatus(0, rank|o.status&0xffff)
	offerStatus(1, rank|o.status>>16)
	offerOperand(2, rank, o.x)
	offerOperand(6, rank, o.y)
	return true
}

func offerOperand(word int, rank, operand uint64) {
	offerStatus(word, rank|operand&0xffff)
	offerStatus(word+1, rank|operand>>16&0xffff)
	offerStatus(word+2, rank|operand>>32&0xffff)
	offerStatus(word+3, rank|operand>>48)
}
