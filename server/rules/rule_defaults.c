/* This function has a file to itself so that a test can link other defaults in its place. */
#include "server/rules/rule_options.h"
#include "server/rules/rule_table.h"

#define DEFAULT(name, member, value, ...) .member = (value),

sp_rules sp_rules_default(void) {
    return (sp_rules){SP_RULE_TABLE(DEFAULT, DEFAULT)};
}
