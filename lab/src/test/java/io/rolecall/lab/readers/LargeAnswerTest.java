package io.rolecall.lab.readers;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.management.ThreadMXBean;
import io.rolecall.cloud.CloudException;
import io.rolecall.cloud.Route;
import io.rolecall.cloud.Transport;
import io.rolecall.cloud.http.JdkTransport;
import io.rolecall.lab.http.Call;
import io.rolecall.lab.http.FakeServer;
import io.rolecall.lab.http.Reply;
import io.rolecall.process.Environment;
import java.lang.management.ManagementFactory;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LargeAnswerTest {
    /** Eight of these may be under way at once in the controller. */
    @Test
    void aPageOfInstancesIsNotCopiedOnItsWayToTheSdk() throws CloudException {
        String page = "<networkInterfaceSet>" + "x".repeat(8 * 1024 * 1024) + "</networkInterfaceSet>";
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        try (FakeServer ec2 = new FakeServer(false) {
                    @Override
                    protected Reply answer(Call call) {
                        return Reply.text(page);
                    }
                };
                JdkTransport transport = new JdkTransport(Environment.of(Map.of()))) {
            Transport.Request request = Transport.Request.get(Route.BATCH, ec2.uri(), Map.of());
            transport.send(request);

            long before = threads.getCurrentThreadAllocatedBytes();
            assertThat(transport.send(request).status()).isEqualTo(200);

            assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(page.length() / 2);
        }
    }
}
