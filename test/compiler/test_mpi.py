"""The heat solver of examples/, on the host device."""

import re
import unittest

from workspace import BUILD, Workspace, do_without

HEAT = BUILD / "examples/heat_mpi"

# Open MPI's own settings for a small machine, and for talking through shared memory alone.
LOCAL = {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
         "OMPI_MCA_rmaps_base_oversubscribe": "1", "OMPI_MCA_btl": "self,vader",
         "OMPI_MCA_pml": "ob1", "OMPI_MCA_btl_vader_single_copy_mechanism": "none"}


class Heat(Workspace):
    @classmethod
    def setUpClass(cls):
        if not HEAT.exists():
            do_without("MPI")

    def checksum(self, ranks, steps, **settings):
        output = self.succeed("mpirun", "-n", ranks, HEAT, 50, steps, **LOCAL, **settings)
        self.assertNotIn("SPOKE_CHECK: error", output)
        return re.search(r"checksum (\d+)", output)[1]

    def test_any_number_of_ranks_gives_the_same_bits(self):
        alone = self.checksum(1, 40)
        self.assertNotEqual(alone, self.checksum(1, 39))
        self.assertEqual(self.checksum(2, 40, SPOKE_CHECK="1"), alone)
        self.assertEqual(self.checksum(4, 40), alone)

    def test_nothing_orders_a_steps_exchange_and_its_interior(self):
        self.checksum(2, 1, SPOKE_GRAPH="%p.dot")
        graph = next(self.folder.glob("*.dot")).read_text()
        exchange = re.search(r'(\d+) \[label="host task', graph)[1]
        interior, edges = re.findall(r'(\d+) \[label="[^"]*relax_rows', graph)
        self.assertIn(f" {exchange} -> {edges};", graph)
        self.assertNotRegex(graph, f"-> ({exchange}|{interior});")


if __name__ == "__main__":
    unittest.main()
