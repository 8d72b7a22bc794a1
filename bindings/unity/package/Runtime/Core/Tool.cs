using System.Numerics;
using Meshblade.Interop;

namespace Meshblade.Core
{
    /// <summary>A solid to carve with. Make it once, and place it for each cut. Its outside is the front.</summary>
    public sealed unsafe class Tool : Handle
    {
        private Tool(ulong id) : base(id) { }

        /// <summary>From any closed mesh, concave too.</summary>
        public static Tool FromMesh(MeshRef mesh)
        {
            ulong id;
            mesh.Check(Native.meshblade_tool_create(mesh.Id, &id));
            return new Tool(id);
        }

        public static Tool Ball(float radius) => ReadyMade(Native.MESHBLADE_BALL, radius);

        public static Tool Cuboid(Vector3 size) => ReadyMade(Native.MESHBLADE_CUBOID, size.X, size.Y, size.Z);

        /// <summary>Along y, as a cone and a capsule are.</summary>
        public static Tool Cylinder(float radius, float length) => ReadyMade(Native.MESHBLADE_CYLINDER, radius, length);

        public static Tool Cone(float radius, float length) => ReadyMade(Native.MESHBLADE_CONE, radius, length);

        public static Tool Capsule(float radius, float length) => ReadyMade(Native.MESHBLADE_CAPSULE, radius, length);

        public Shape At(Vector3 point) => Shape.Of(Native.MESHBLADE_TOOL, new double[] { point.X, point.Y, point.Z }, this);

        public Shape Placed(in Matrix4x4 toWorld)
        {
            var numbers = new double[16];
            fixed (double* first = numbers) Call.Put(toWorld, first);
            return Shape.Of(Native.MESHBLADE_TOOL, numbers, this);
        }

        private static Tool ReadyMade(uint kind, params double[] sizes)
        {
            ulong id;
            fixed (double* first = sizes) Call.Check(Native.meshblade_tool_ready_made(kind, first, (nuint)sizes.Length, &id));
            return new Tool(id);
        }
    }
}
