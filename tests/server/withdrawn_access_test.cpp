// Tokens, logins and private addresses open only the account of the person who was given them.
#include "tests/support/live_course.hpp"

#include <gmock/gmock.h>

namespace espgrade::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class WithdrawnAccess : public testing::Test {
protected:
    void enrol(const std::string& list) {
        course.write("roster.csv", list);
        course.must({"roster", "roster.csv"});
    }
    Output withdraw(const char* number) {
        return course.must({"withdraw", number, "--reason", "a mistake"});
    }
    /// The pseudonym and the private address that go to this e-mail address.
    std::string alias_sent_to(const std::string& email) {
        course.must({"publish", "site"});
        return first_group(course.read("addresses.csv"), (email + ",(.*html)").c_str());
    }
    /// Whose account the token opens, or "nobody".
    std::string account_of(const std::string& token) {
        return json_in(course.get("/api/status", token)).value("student", "nobody");
    }
    HttpResponse by_proxy(const std::string& login) {
        return course.send({"GET", "/", {{"x-user", login}}});
    }

    LiveCourse course{
        tiny_course("cpu", "serve = { user_header = 'X-User', proxies = ['127.0.0.1'] }")};
};

TEST_F(WithdrawnAccess, EndsWithTheRosterThatGaveAnIdToTheWrongPerson) {
    enrol("id,name,email\n2,Ann,ann@x.edu\n1,Bob,bob@x.edu\n3,Cy,cy@x.edu\n");
    const std::string ann = course.token_of({"Ann"});
    const std::string cy = course.token_of({"Cy"});
    const std::string alias_of_ann = alias_sent_to("ann@x.edu");
    const std::string alias_of_cy = alias_sent_to("cy@x.edu");
    course.start();
    const std::string cookie = course.log_in(ann);
    std::ignore = course.result_of(course.upload(ann, cpu_solution("int anns_own;")), ann);

    EXPECT_THAT(withdraw("100001").err, HasSubstr("have ended, for 3 students"));
    EXPECT_TRUE(eventually([&] { return account_of(ann) == "nobody"; }));
    enrol("id,name,email\n1,Ann,ann@x.edu\n2,Bob,bob@x.edu\n3,Cy,cy@x.edu\n");
    EXPECT_TRUE(eventually([&] { return account_of(cy) == "3"; }));
    EXPECT_EQ(account_of(ann), "nobody");
    EXPECT_EQ(course.browse("/receipt?id=1", cookie).status, HttpStatus::unauthorized);
    EXPECT_EQ(alias_sent_to("cy@x.edu"), alias_of_cy);
    EXPECT_FALSE(fs::exists(course / "site" / first_group(alias_of_ann, "(private.*)")));
    EXPECT_THAT(course.read("addresses.csv"),
                Not(HasSubstr(first_group(alias_of_ann, "^([^,]+,)"))));

    // What Ann handed in stays hers.
    EXPECT_EQ(course.rows()["1"]["verdict"], "accepted");
    EXPECT_EQ(course.rows()["2"]["verdict"], "missing");
    const std::string bob = course.token_of({"Bob"});
    EXPECT_EQ(course.get("/api/submissions/1", bob).status, HttpStatus::not_found);
    EXPECT_EQ(json_in(course.get("/api/status", bob))["receipts"].size(), 0);
    EXPECT_EQ(course.get("/api/submissions/1", course.token_of({"Ann"})).status, HttpStatus::ok);
}

TEST_F(WithdrawnAccess, EndsOnlyForWhatTheWithdrawnListSaid) {
    enrol("id,name\n1,Ann\n2,Bob\n");
    const std::string early = course.token_of({"1"});
    course.must({"publish", "site"});
    enrol("id,email\n1,bob@x.edu\n2,ann@x.edu\n");
    const std::string mailed = course.token_of({"1"});
    const std::string mailed_alias = alias_sent_to("bob@x.edu");
    enrol("id,team\n1,Owls\n2,Owls\n");
    EXPECT_EQ(withdraw("100003").err, "");
    withdraw("100002");
    course.start();
    EXPECT_EQ(account_of(early), "1");
    EXPECT_EQ(account_of(mailed), "nobody");
    course.must({"publish", "site"});
    EXPECT_THAT(course.read("addresses.csv"), Not(HasSubstr(mailed_alias)));
}

TEST_F(WithdrawnAccess, GoesBackWithTheWorkWhenAMergeIsWithdrawn) {
    enrol("id,name\n1,Jan\n2,Jana\n");
    const std::string early = course.token_of({"1"});
    course.must({"merge", "1", "2", "--reason", "one person"});
    const std::string meanwhile = course.token_of({"1"});
    course.start();
    const Json receipt = course.result_of(course.upload(early, cpu_solution()), early);
    EXPECT_EQ(receipt["student"], "2");
    const std::string key = first_group(*by_proxy("1").body, R"re(name="key" value="(\w+)")re");
    const std::string own = first_group(
        *course.send({"POST", "/token", {{"x-user", "1"}}, "key=" + key}).body, R"(TOKEN=(\w+))");
    withdraw("1");
    EXPECT_TRUE(eventually([&] { return account_of(meanwhile) == "1"; }));
    EXPECT_EQ(account_of(own), "1");
    EXPECT_EQ(course.get("/api/submissions/1", early).status, HttpStatus::ok);
    EXPECT_EQ(course.get("/api/submissions/1", course.token_of({"2"})).status,
              HttpStatus::not_found);
    EXPECT_EQ(course.rows()["1"]["working"], 25);
    EXPECT_EQ(course.rows()["2"]["working"], 0);
}

TEST_F(WithdrawnAccess, IsNotRegainedThroughSingleSignOn) {
    std::ignore = course.token_of({"guest"});
    enrol("id,name\n1,Ann\n");
    course.start();
    EXPECT_EQ(by_proxy("guest").status, HttpStatus::ok);
    course.must({"token", "guest", "--revoke"});
    EXPECT_TRUE(eventually([&] { return by_proxy("guest").status == HttpStatus::forbidden; }));
    EXPECT_EQ(by_proxy("1").status, HttpStatus::ok);
}

} // namespace
} // namespace espgrade::test
