/* Something for the examples to measure. */
#ifndef WORK_H
#define WORK_H

void do_work(void);

#endif
