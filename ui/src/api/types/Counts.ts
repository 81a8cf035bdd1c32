
export type Counts = { documents: number, passages: number, pending: number, unread: number, problem_count: number, left_out: number, };
