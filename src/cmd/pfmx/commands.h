/* The subcommands. Each gets its own name as argv[0], and returns the exit status. */
#ifndef CMD_PFMX_COMMANDS_H
#define CMD_PFMX_COMMANDS_H

int run_encode(int argc, char **argv);

int run_plan(int argc, char **argv);
int run_decode(int argc, char **argv);

int run_pmus(int argc, char **argv);
int run_doctor(int argc, char **argv);
int run_verify(int argc, char **argv);

#endif
